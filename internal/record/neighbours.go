package record

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Neighbours reads the other records in the folder of a local one.
func (l Location) Neighbours(own *Record) []*Record {
	if _, local := own.store.(*fileStore); !local {
		return nil
	}
	return slices.DeleteFunc(l.InFolder(filepath.Dir(own.Location())), func(r *Record) bool {
		return r.Location() == filepath.Clean(own.Location()) || len(r.Names()) == 0
	})
}

// SharesAccount reports whether two records are for the same account, region and endpoint.
func (r *Record) SharesAccount(other *Record) bool {
	a, b := r.contents.Place, other.contents.Place
	return a.Account == b.Account && a.Region == b.Region && a.Endpoint == b.Endpoint
}

// SignsOfLoss lists the reasons to think that a record which was not found is lost, and not new.
func (l Location) SignsOfLoss(own *Record) []string {
	if l.State != "" || own.store == nil {
		return nil
	}
	var signs []string
	if target, err := filepath.EvalSymlinks(l.File); err == nil && isLink(l.File) {
		signs = append(signs,
			fmt.Sprintf("%s is a link to %s, and each of the two has a record of its own", l.File, target))
	}
	for _, other := range l.Neighbours(own) {
		switch {
		case !other.hasTemplate(l.suffix()):
			signs = append(signs, fmt.Sprintf("the record %s belongs to no template here; "+
				"if the template was renamed, rename its record too", other.Location()))
		case other.contents.Name == own.contents.Name && other.SharesAccount(own):
			signs = append(signs, fmt.Sprintf("the deployment in %s is also called %s, "+
				"so names that are built from AWS::StackName will clash; tell them apart with --name",
				other.Location(), own.contents.Name))
		}
	}
	return signs
}

// hasTemplate reports whether the file that the record is named after is there.
func (r *Record) hasTemplate(suffix string) bool {
	stem := strings.TrimSuffix(r.Location(), suffix)
	for _, path := range []string{stem, strings.TrimSuffix(stem, "."+r.contents.Name)} {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return true
		}
	}
	return false
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&os.ModeSymlink != 0
}
