// Command loas-topdown is all of loas, with the strategy topdown added.
package main

import (
	"github.com/loas/loas/cmd/cli"

	"example.com/topdown"
)

func main() { cli.Main(topdown.Strategy{}) }
