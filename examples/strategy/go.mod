module example.com/topdown

go 1.26.0

require github.com/loas/loas v0.0.0

require (
	github.com/go-air/gini v1.0.4 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	gonum.org/v1/gonum v0.17.0 // indirect
)

replace github.com/loas/loas => ../..
