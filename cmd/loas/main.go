// Command loas learns ASP rules and weak constraints from examples, and explains
// preference models with them. Run "loas help" for its commands.
package main

import "github.com/loas/loas/cmd/cli"

func main() { cli.Main() }
