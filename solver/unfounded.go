package solver

import (
	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/graph"
	"github.com/loas/loas/internal/grow"
	"github.com/loas/loas/solver/internal/cdcl"
	"github.com/loas/loas/solver/internal/loops"
)

// unfoundedCheck makes false the atoms that could only support each other.
//
// Each atom on a loop points to a support as its source (Simons et al., 2002).
// After each propagation two things hold: the sources form no cycle, and an atom
// that is not false has a source that still applies. When a source fails, its
// atom and all that lean on it are lost, and look for new sources among the
// atoms that are not. Those that find none are unfounded.
//
// An atom that becomes false keeps its old source. No new source leads to a false
// atom, so this closes no cycle, and the old source applies again wherever the
// search jumps back to. Hence backtracking has nothing to undo.
type unfoundedCheck struct {
	supportGraph
	weakened graph.Adjacency // by literal: the supports that may fail when it becomes true

	source  []int32 // by atom
	isLost  []bool  // by atom
	lost    []int32
	found   []int32 // a stack of atoms that have just got a source
	set     []int32
	implied []cdcl.Lit
	started bool
}

const noSource = -1

// attach adds the check to the engine of s if the rules of p from firstRule on have positive loops.
func (u *unfoundedCheck) attach(s *Solver, p *ground.Program, firstRule int) {
	component := loops.Find(&ground.Program{Atoms: p.Atoms, Rules: p.Rules[firstRule:]})
	if component == nil {
		return
	}
	if firstRule > 0 {
		component = loops.Find(p)
	}
	u.build(s, p, component)
	u.weakened.Build(2*s.engine.Vars(), func(add func(from, to int32)) {
		for i, support := range u.supports {
			add(int32(support.applies.Not()), int32(i))
			if support.weighted {
				for _, l := range p.Rules[support.rule].Body {
					add(int32(s.lit(l).Not()), int32(i))
				}
			}
		}
	})
	u.source = grow.Zeroed(u.source, p.Atoms+1)
	u.isLost = grow.Zeroed(u.isLost, p.Atoms+1)
	u.started = false
	s.engine.Charge(len(p.Rules) * 10 * workPerSupport)
	s.engine.Attach(u)
	if check := newMinimalityCheck(&u.supportGraph); check != nil {
		s.engine.Verify = check.verify
	}
}

// Propagate implements cdcl.Propagator.
func (u *unfoundedCheck) Propagate(assigned []cdcl.Lit) bool {
	u.lost = u.lost[:0]
	if !u.started {
		u.started = true
		u.loseAll()
	}
	for _, l := range assigned {
		if int(l) < u.weakened.Vertices() {
			for _, support := range u.weakened.Of(int32(l)) {
				u.withdraw(support)
			}
		}
	}
	u.solver.engine.Charge(len(assigned) * workPerSupport)
	if len(u.lost) == 0 {
		return true
	}
	u.spreadLoss()
	u.findSources()
	consistent := u.falsifyLost()
	u.forgetLoss()
	return consistent
}

func (u *unfoundedCheck) loseAll() {
	for a, component := range u.component {
		u.source[a] = noSource
		if component != 0 {
			u.lose(int32(a))
		}
	}
}

func (u *unfoundedCheck) lose(a int32) {
	if !u.isLost[a] && !u.isFalse(u.solver.atoms[a]) {
		u.isLost[a] = true
		u.lost = append(u.lost, a)
	}
}

// withdraw loses the atoms that have this support as their source.
func (u *unfoundedCheck) withdraw(support int32) {
	for _, a := range u.heads.Of(support) {
		if u.source[a] == support {
			u.lose(a)
		}
	}
}

func (u *unfoundedCheck) spreadLoss() {
	visited := 0
	for next := 0; next < len(u.lost); next++ {
		users := u.users.Of(u.lost[next])
		for _, i := range users {
			u.supports[i].lost++
			if u.supports[i].lost == 1 {
				u.withdraw(i)
			}
		}
		visited += 1 + len(users)
	}
	u.solver.engine.Charge(3 * visited * workPerSupport) // for finding sources too
}

// canBeSource reports whether a support applies without the lost atoms.
func (u *unfoundedCheck) canBeSource(i int32) bool {
	s := &u.supports[i]
	if s.weighted {
		return !u.isFalse(s.applies) && u.availableWeight(i, u.isLost) >= u.ruleOf(i).Bound
	}
	return s.lost == 0 && !u.isFalse(s.applies)
}

func (u *unfoundedCheck) findSources() {
	for _, a := range u.lost {
		if !u.isLost[a] {
			continue
		}
		for _, i := range u.derivers.Of(a) {
			if u.canBeSource(i) {
				u.setSource(a, i)
				u.spreadSources()
				break
			}
		}
	}
}

func (u *unfoundedCheck) setSource(a, support int32) {
	u.source[a] = support
	u.isLost[a] = false
	u.found = append(u.found, a)
}

// spreadSources offers the atoms that have just got a source to those that are still lost.
func (u *unfoundedCheck) spreadSources() {
	for next := 0; next < len(u.found); next++ {
		for _, i := range u.users.Of(u.found[next]) {
			u.supports[i].lost--
			if !u.canBeSource(i) {
				continue
			}
			for _, a := range u.heads.Of(i) {
				if u.isLost[a] {
					u.setSource(a, i)
				}
			}
		}
	}
	u.found = u.found[:0]
}

// falsifyLost takes the lost atoms in small unfounded sets, since those have short reasons.
func (u *unfoundedCheck) falsifyLost() bool {
	for _, start := range u.lost {
		if !u.isOpenLoss(start) {
			continue
		}
		u.gatherSet(start)
		blockers := u.externalBlockers(u.set)
		u.implied = u.implied[:0]
		for _, a := range u.set {
			u.inSet[a] = false
			u.implied = append(u.implied, u.solver.atoms[a].Not())
		}
		if !u.solver.engine.Imply(u.implied, blockers) {
			return false
		}
	}
	return true
}

func (u *unfoundedCheck) isOpenLoss(a int32) bool {
	return u.isLost[a] && !u.isFalse(u.solver.atoms[a])
}

// gatherSet grows a set from a lost atom until every support of it that applies leans on it.
func (u *unfoundedCheck) gatherSet(start int32) {
	u.set = append(u.set[:0], start)
	u.inSet[start] = true
	for next := 0; next < len(u.set); next++ {
		for _, i := range u.derivers.Of(u.set[next]) {
			s := &u.supports[i]
			if u.isFalse(s.applies) || !s.weighted && u.leansOnSet(i) {
				continue
			}
			for _, a := range u.premises.Of(i) {
				if u.inSet[a] || !u.isOpenLoss(a) {
					continue
				}
				u.inSet[a] = true
				u.set = append(u.set, a)
				if !s.weighted {
					break // one premise is enough to block a conjunction
				}
			}
		}
	}
}

func (u *unfoundedCheck) forgetLoss() {
	for _, a := range u.lost {
		if u.isLost[a] {
			u.isLost[a] = false
			for _, i := range u.users.Of(a) {
				u.supports[i].lost--
			}
		}
	}
}
