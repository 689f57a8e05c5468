package webhooks

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Verify takes the request's raw bytes.
func Verify(headers http.Header, body []byte, secret string) bool {
	parts := strings.Split(headers.Get("sayren-signature"), ",")
	sentAt := strings.TrimPrefix(parts[0], "t=")
	seconds, err := strconv.ParseInt(sentAt, 10, 64)
	if now := time.Now().Unix(); err != nil || seconds < now-300 || seconds > now+300 {
		return false
	}

	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(sentAt + "."))
	mac.Write(body)
	expected := "v1=" + hex.EncodeToString(mac.Sum(nil))
	// There are two signatures while a secret is being rotated.
	for _, given := range parts[1:] {
		if hmac.Equal([]byte(given), []byte(expected)) {
			return true
		}
	}
	return false
}
