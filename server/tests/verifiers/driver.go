// Prints what the guide's verifier makes of each request in the JSON argument.
package main

import (
	"encoding/json"
	"net/http"
	"os"

	"receiver/webhooks"
)

func main() {
	var cases []struct {
		Headers               map[string]string
		Body, Secret, ID, URL string
	}
	if err := json.Unmarshal([]byte(os.Args[1]), &cases); err != nil {
		panic(err)
	}
	var verdicts []bool
	for _, c := range cases {
		headers := http.Header{}
		for name, value := range c.Headers {
			headers.Set(name, value)
		}
		verdicts = append(verdicts, webhooks.Verify(headers, []byte(c.Body), c.Secret, c.ID, c.URL))
	}
	json.NewEncoder(os.Stdout).Encode(verdicts)
}
