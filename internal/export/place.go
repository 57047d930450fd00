package export

import (
	"cmp"
	"slices"
	"strings"

	"ccctl/internal/arn"
)

// Place is where the resources are. What is "" stays as text in the template.
type Place struct{ Partition, Region, Account string }

// PlaceOf is as much of the place as the resources' own ARNs tell.
func PlaceOf(resources []Resource) Place {
	var place Place
	for _, r := range resources {
		for _, c := range (&item{Resource: r}).identityClaims() {
			a, ok := arn.Parse(c.text)
			if !ok || a.Account == "aws" {
				continue
			}
			place.Partition = cmp.Or(place.Partition, a.Partition)
			place.Region = cmp.Or(place.Region, a.Region)
			place.Account = cmp.Or(place.Account, a.Account)
		}
	}
	return place
}

// split cuts a text at each partition, region and account. The zone us-east-1a is the region and a letter.
func (place Place) split(text string) []part {
	var parts []part
	plainFrom := 0
	for i := 0; i < len(text); i++ {
		pseudo, length := place.pseudoAt(text[:i], text[i:])
		if length == 0 {
			continue
		}
		parts = append(parts, part{text: text[plainFrom:i]}, part{pseudo: pseudo})
		plainFrom = i + length
		i += length - 1
	}
	parts = append(parts, part{text: text[plainFrom:]})
	return slices.DeleteFunc(parts, func(p part) bool { return p == part{} })
}

func (place Place) pseudoAt(before, rest string) (name string, length int) {
	if before != "" && isAlphanumeric(before[len(before)-1]) {
		return "", 0
	}
	startsWith := func(value string) bool {
		after, found := strings.CutPrefix(rest, value)
		return found && value != "" && (after == "" || after[0] < '0' || after[0] > '9')
	}
	switch {
	case place.Partition != "" && strings.HasSuffix(before, "arn:") && strings.HasPrefix(rest, place.Partition+":"):
		return "AWS::Partition", len(place.Partition)
	case startsWith(place.Region):
		return "AWS::Region", len(place.Region)
	case startsWith(place.Account):
		return "AWS::AccountId", len(place.Account)
	}
	return "", 0
}
