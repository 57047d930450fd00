package sandbox

// describeStackResources finds no owner for any resource, as the sandbox does not make what a stack holds.
func describeStackResources(_ *state, c *Call) (any, error) {
	return nil, exception("ValidationError", "Stack for %s does not exist", c.form.Get("PhysicalResourceId"))
}
