package schemasrc

import (
	"net/url"
	"path/filepath"
)

// PublicName is a source without the password or signature that a URL may carry.
func PublicName(source string) string {
	if IsURL(source) {
		if u, err := url.Parse(source); err == nil {
			u.User, u.RawQuery = nil, ""
			return u.String()
		}
	} else if absolute, err := filepath.Abs(source); err == nil {
		return absolute
	}
	return source
}
