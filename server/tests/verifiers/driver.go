// Prints what the guide's verifier makes of each request in the JSON argument.
package main

import (
	"encoding/json"
	"net/http"
	"os"
	"reflect"

	"receiver/webhooks"
)

func main() {
	var cases []struct {
		Headers map[string]string
		Body    string
		Texts   []string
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
		// How many arguments Verify takes depends on the profile.
		arguments := []reflect.Value{reflect.ValueOf(headers), reflect.ValueOf([]byte(c.Body))}
		for _, text := range c.Texts {
			arguments = append(arguments, reflect.ValueOf(text))
		}
		verdicts = append(verdicts, reflect.ValueOf(webhooks.Verify).Call(arguments)[0].Bool())
	}
	json.NewEncoder(os.Stdout).Encode(verdicts)
}
