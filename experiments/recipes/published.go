package recipes

import (
	"slices"

	"github.com/loas/loas/experiments/grid"
)

// figures are means over the ten users, as Fossemò et al. recorded them. Zero stands for none.
type figures struct {
	setting                                     setting
	fidelity, precision, recall, seconds, rules float64
}

// recorded comes from the statistics files in the authors' repository,
// github.com/DanieleF198/2GigOfGialloZafferano.
func recorded() []figures {
	classifier := setting{kind: classifierKind, features: indirect(8), levels: paperLevels}
	return []figures{
		// setting, fidelity, precision, recall, seconds, rules
		{global(noPCA(), 45), 0.6660, 0.3774, 0.3762, 72.28, 3.5},
		{global(indirect(8), 45), 0.6819, 0.4549, 0.4245, 63.73, 0},
		{global(indirect(17), 45), 0.6768, 0.3787, 0.3786, 68.55, 3.5},
		{global(noPCA(), 105), 0.7162, 0.4139, 0.4211, 6102.15, 5},
		{global(indirect(8), 105), 0.7365, 0.4726, 0.4697, 970.55, 0},
		{global(indirect(17), 105), 0.7181, 0.4467, 0.4297, 2617.40, 5},
		{global(noPCA(), 190), 0.6495, 0.3581, 0.3547, 22210.65, 5},
		{global(indirect(8), 190), 0.6578, 0.3800, 0.3720, 6802.32, 0},
		{global(indirect(17), 190), 0.6559, 0.3731, 0.3715, 12106.05, 5},

		{classifier, 0.7874, 0.5329, 0.5136, 46981.43, 0},

		{local(indirect(8), 45, 1), 0.6459, 0.4131, 0.3643, 75.61, 2.36},
		{local(indirect(8), 45, 0.1), 0.8354, 0.6340, 0.6081, 46.30, 1.33},
		{local(indirect(8), 45, 0.01), 0.9697, 0.7161, 0.7110, 4.61, 1.02},
		{local(indirect(8), 45, 0.001), 0.9797, 0.6698, 0.6822, 4.26, 1.02},
		{local(indirect(8), 105, 1), 0.6582, 0.4266, 0.3660, 960.43, 2.57},
		{local(indirect(8), 105, 0.1), 0.8610, 0.6601, 0.6702, 192.16, 1.43},
		{local(indirect(8), 105, 0.01), 0.9677, 0.6684, 0.6605, 4.47, 1.06},
		{local(indirect(8), 105, 0.001), 0.9806, 0.6832, 0.6843, 3.89, 1.01},
		{local(indirect(8), 190, 0.1), 0.8440, 0.6210, 0.6040, 401.63, 1.48},
		{local(indirect(8), 190, 0.01), 0.9653, 0.6888, 0.7112, 7.81, 1.07},
		{local(indirect(8), 190, 0.001), 0.9803, 0.6526, 0.6502, 1101.55, 1.02},
		{local(noPCA(), 105, 0.1), 0.7989, 0.6262, 0.6052, 216.17, 1.60},
		{local(indirect(17), 105, 0.1), 0.8418, 0.6584, 0.6918, 318.04, 1.49},
	}
}

// recordedSweep is the authors' run over #maxp, which was separate: its figures for five levels are
// not quite those above.
func recordedSweep(t setting) map[string]float64 {
	// By pairs and then by levels: fidelity and seconds.
	sweep := map[int][paperLevels][2]float64{
		45:  {{0.5733, 13.40}, {0.6705, 24.04}, {0.6514, 36.26}, {0.6368, 48.77}, {0.6679, 64.40}},
		105: {{0.6279, 41.33}, {0.6622, 67.30}, {0.7010, 128.76}, {0.7124, 318.97}, {0.7321, 885.39}},
		190: {{0.5517, 74.86}, {0.6844, 214.91}, {0.6749, 418.59}, {0.6997, 1334.28}, {0.6406, 6864.58}},
	}
	run := sweep[t.pairs][t.levels-1]
	return figures{setting: t, fidelity: run[0], seconds: run[1]}.byMeasure()
}

func published(t setting) map[string]float64 {
	if t.kind == networkKind { // from the paper's text
		return map[string]float64{agreement.Name: 0.827, precision.Name: 0.833, recall.Name: 0.824}
	}
	all := recorded()
	if i := slices.IndexFunc(all, func(f figures) bool { return f.setting == t }); i >= 0 {
		return all[i].byMeasure()
	}
	return nil
}

func (f figures) byMeasure() map[string]float64 {
	measures := []grid.Measure{fidelity, precision, recall, ruleCount, grid.Seconds(), agreement}
	if f.setting.kind == localKind {
		copy(measures, []grid.Measure{fidelityKept, precisionKept, recallKept, rulesKept})
	}
	values := map[string]float64{}
	impliedAgreement := (3*f.fidelity - 1) / 2
	for i, value := range []float64{f.fidelity, f.precision, f.recall, f.rules, f.seconds, impliedAgreement} {
		if value > 0 {
			values[measures[i].Name] = value
		}
	}
	return values
}
