// Command loas-parts adds two strategies that are made of the library's parts:
// one on a SAT solver, and a local search.
package main

import "github.com/loas/loas/cmd/cli"

func main() { cli.Main(propose{}, climb{}) }
