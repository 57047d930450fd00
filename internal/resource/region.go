package resource

// InRegion returns a client like this one for another region, or this one for "".
func (c *Client) InRegion(region string) *Client {
	if region == "" || region == c.Cloud.Region() {
		return c
	}
	return &Client{
		Cloud: c.Cloud.InRegion(region), Events: c.Events, Target: c.Target.InRegion(region),
		ShowSecrets: c.ShowSecrets, Concurrency: c.Concurrency,
	}
}
