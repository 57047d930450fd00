package shell

import "slices"

// InRegion is the same target in another region. "" leaves it as it is.
func (t Target) InRegion(region string) Target {
	at := slices.Index(t, "--region")
	if at < 0 || region == "" {
		return t
	}
	t = slices.Clone(t)
	t[at+1] = region
	return t
}
