// Command loas learns ASP weak constraints from ordering examples, and explains
// preference models with them. Run "loas help" for its commands.
package main

import "github.com/loas/loas/cmd/cli"

func main() { cli.Main() }
