package resource

import "slices"

// InRegion returns a client like this one for another region, or this one for "".
func (c *Client) InRegion(region string) *Client {
	if region == "" || region == c.Cloud.Region() {
		return c
	}
	target := slices.Clone(c.Target)
	if i := slices.Index(target, "--region"); i >= 0 {
		target[i+1] = region
	}
	return &Client{
		Cloud: c.Cloud.InRegion(region), Events: c.Events, Target: target,
		ShowSecrets: c.ShowSecrets, Concurrency: c.Concurrency,
	}
}
