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

// Regions lists AWS's public regions. The SDK keeps its own list private.
func Regions() []string {
	return strings.Fields(`af-south-1 ap-east-1 ap-east-2 ap-northeast-1 ap-northeast-2 ap-northeast-3
		ap-south-1 ap-south-2 ap-southeast-1 ap-southeast-2 ap-southeast-3 ap-southeast-4 ap-southeast-5
		ap-southeast-6 ap-southeast-7 ca-central-1 ca-west-1 cn-north-1 cn-northwest-1 eu-central-1 eu-central-2
		eu-north-1 eu-south-1 eu-south-2 eu-west-1 eu-west-2 eu-west-3 il-central-1 me-central-1 me-south-1
		mx-central-1 sa-east-1 us-east-1 us-east-2 us-gov-east-1 us-gov-west-1 us-west-1 us-west-2`)
}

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
