package cloud

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/google/uuid"
)

const (
	maxToken      = 128
	tokenAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-+/="
)

// NewToken returns a random client token.
func NewToken() string { return uuid.NewString() }

// CheckToken refuses a client token or request token that the service would.
func CheckToken(token string) error {
	if !validToken(token) {
		return invalid("%q is not a token: a token has 1 to %d letters, digits and the signs - + / =", token, maxToken)
	}
	return nil
}

func validToken(token string) bool {
	return token != "" && len(token) <= maxToken && strings.Trim(token, tokenAlphabet) == ""
}

// DeriveToken returns the client token for one of several writes made under
// base. It is always the same for the same arguments, so a rerun is safe.
func DeriveToken(base, part string) string {
	token := base + "-" + part
	if validToken(token) {
		return token
	}
	sum := sha256.Sum256([]byte(token))
	return base[:min(len(base), maxToken-33)] + "-" + hex.EncodeToString(sum[:16])
}
