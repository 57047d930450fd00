package deploy

func (d *Deployment) HashesComputed() int { return d.record.HashesComputed() }
