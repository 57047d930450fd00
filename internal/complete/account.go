package complete

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// Profiles lists the profiles in the shared config and credentials files.
func Profiles() []string {
	home, _ := os.UserHomeDir() // with no home there are only the variables
	var names []string
	variables := map[string]string{"config": "AWS_CONFIG_FILE", "credentials": "AWS_SHARED_CREDENTIALS_FILE"}
	for file, variable := range variables {
		data, _ := os.ReadFile(cmp.Or(os.Getenv(variable), filepath.Join(home, ".aws", file)))
		for line := range strings.Lines(string(data)) {
			header, isHeader := strings.CutPrefix(strings.TrimSpace(line), "[")
			section, _, _ := strings.Cut(header, "]")
			name, isProfile := strings.CutPrefix(strings.TrimSpace(section), "profile ")
			if isHeader && (isProfile || name == "default" || file == "credentials") {
				names = append(names, strings.Trim(name, ` "`))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Lifetime is how long words from the service are offered without asking again.
const Lifetime = 30 * time.Second

// Cached returns the words kept in dir under key, or fetches and keeps them.
// Words that came with an error are offered but not kept.
func Cached(dir string, key []string, fetch func() ([]string, error)) []string {
	file := filepath.Join(dir, fmt.Sprintf("%.12x", sha256.Sum256([]byte(strings.Join(key, "\x00")))))
	if info, err := os.Stat(file); err == nil && time.Since(info.ModTime()).Abs() < Lifetime {
		if data, err := os.ReadFile(file); err == nil {
			return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
		}
	}
	words, err := fetch()
	words = Words(words, "")
	if err == nil && os.MkdirAll(dir, 0o700) == nil {
		_ = atomic.WriteFile(file, strings.NewReader(strings.Join(words, "\n"))) // it only costs the next call
	}
	return words
}
