package cmd

import "net/http"

func (e *env) sandboxTransport() (http.RoundTripper, error) {
	return nil, usagef("this build has no sandbox")
}
