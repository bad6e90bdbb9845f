// Package table learns and applies weak constraints over tables of items and
// of preferences between them.
//
// Each item is a set of facts: a numeric column f gives value(f,N), a
// categorical column colour gives colour(red), and an empty cell gives none.
// [Fit] learns a [Theory] from [Items] and a list of [Pair]. [Theory.Apply]
// gives the [Ranking] that it puts on any items, and a [Confusion] measures
// that ranking against labels.
//
// Package sheet reads items and pairs from files, and package rule defines the
// rules of a theory. The searches, the scaling, ASP and English are internal
// packages below this one.
package table
