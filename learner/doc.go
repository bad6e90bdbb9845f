// Package learner learns ASP rules and weak constraints from examples and orderings.
//
// A [Task] is what the user wrote. It compiles to a [Problem], which holds only
// numbers, and a [Strategy] searches that for the [Hypothesis] of least score.
// [Learn] does all of this and [Solve] the last step. Both re-score what the
// strategy returns, and call it optimal only if the strategy's lower bound
// meets its score.
//
// A task that also learns rules, choices or hard constraints has a problem of
// package rules instead, which a [RuleStrategy] searches. Learn takes both kinds.
//
// The built-in strategies are in the packages under strategy, and auto is the
// default. Package strategytest checks a new one. The stages that are not
// searches are under internal: resolve, compile, presolve, check and audit.
package learner
