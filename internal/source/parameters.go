package source

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"ccctl/internal/fail"
)

// Parameters are the arguments of --param, --param-file and --params.
type Parameters struct {
	Values, Files, Sets []string
	// Kept are the values of the last apply, under --keep-params.
	Kept map[string]string
	// Shared names the parameters of all the command's templates. Each template takes those that it declares.
	Shared []string
}

// Given reports whether there are any.
func (p Parameters) Given() bool { return len(p.Values)+len(p.Files)+len(p.Sets) > 0 }

// read never quotes an argument, which may be a secret.
func (p Parameters) read(ctx context.Context, files *Files) (map[string]string, error) {
	values := map[string]string{}
	for i, arg := range slices.Concat(p.Values, p.Files) {
		key, value, found := strings.Cut(arg, "=")
		// In KEY:VALUE, an = inside the value must not make the rest a name to be quoted.
		if !found || key == "" || strings.ContainsAny(key, ": ") {
			return nil, fail.Invalidf("--param takes KEY=VALUE, and --param-file takes KEY=FILE")
		}
		if _, repeated := values[key]; repeated {
			return nil, fail.Invalidf("the parameter %s is given twice", key)
		}
		if i >= len(p.Values) {
			text, err := files.ReadText(ctx, value)
			if err != nil {
				return nil, err
			}
			value = trimLineBreak(text)
		}
		if !utf8.ValidString(value) {
			return nil, fail.Invalidf("the value of the parameter %s is not UTF-8 text", key)
		}
		values[key] = value
	}
	return values, nil
}
