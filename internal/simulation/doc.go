// Package simulation has only tests. They take random templates through edits, outside changes, faults,
// kills and competing runs, against the realistic sandbox, and let package model judge every step.
//
// All of a seed runs in one process on a fake clock. The engine's calls wait at a gate, which lets them
// through one at a time in an order that the seed chooses, so a seed replays exactly:
//
//	go test ./internal/simulation -v -run TestSeeds -first 17 -seeds 1 -tell
package simulation
