package memory

// KindRule is the kind of a person's word on how things are to be done from then on.
const KindRule = "rule"
