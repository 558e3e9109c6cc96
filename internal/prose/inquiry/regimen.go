package inquiry

import (
	"slices"
	"strings"
)

// A Regimen is what a note says of medicines.
type Regimen struct {
	words, medicines tokens
}

// RegimenOf reads a note. A medicine is a word that the thesaurus lists as one, or an unlisted word beside a dose.
func RegimenOf(note string) Regimen {
	r := Regimen{words: tokenize(note, nil)}
	for i, t := range r.words {
		after, before := r.words.at(i+1), r.words.at(i-1)
		if before.in("of") {
			before = r.words.at(i - 2)
		}
		dosed := isDose(before) || after.in("dose") || after.figure() && (isDose(r.words.at(i+2)) || r.words.at(i+2).figure() && isDose(r.words.at(i+3)))
		if !isDose(t) && (t.is("drug") || dosed && !t.listed() && !t.stop && !t.number() && !t.timely() && !t.past() && !t.owns) {
			r.medicines = append(r.medicines, t)
		}
	}
	return r
}

func isDose(t token) bool {
	return t.in("dose", "mg", "mcg", "milligram", "milligrams", "microgram", "micrograms")
}

// Medicines returns their names, or "" if the note has none.
func (r Regimen) Medicines() string {
	var names []string
	for _, t := range r.medicines {
		names = append(names, t.text)
	}
	return strings.Join(names, " ")
}

// MayChange reports whether a later note says anything new of one of the medicines, unless of somebody else's.
// A change can be put in any words, so it looks for none of them. Names are those that the regimen's people also go by.
func (r Regimen) MayChange(later, names string) bool {
	said, people := tokenize(later, nil), slices.Concat(r.words, tokenize(names, nil))
	isPerson := func(t token) bool {
		return t.is("kin", "pet") || t.capital && !t.listed() && !t.timely() && !r.medicines.has(t.same)
	}
	var patients tokens
	for i, t := range said {
		if isPerson(t) && !said.at(i-1).is("title") && (t.owns || said.at(i+1).in("takes", "took", "needs") || said.at(i+2).in("on")) {
			patients = append(patients, t)
		}
	}
	if patients != nil && r.words.has(isPerson) && !patients.has(func(t token) bool { return people.has(t.metBy) }) {
		return false
	}
	isNews := func(t token) bool {
		return t.in("no", "not", "off", "up", "down", "without", "until", "only") ||
			!t.stop && !t.timely() && !t.is("kin") && !t.in("gave", "given", "took", "taken", "had") && !people.has(t.same)
	}
	return said.has(func(t token) bool { return r.medicines.has(t.same) }) && said.has(isNews)
}
