package cortext

// The limits that a caller may need to plan for. Input past these, or the others in docs/limits.md, is [ErrInvalid].
const (
	MaxTextBytes  = 4 << 20 // of a note
	MaxMediaBytes = 2 << 30 // of an original that is kept
	MaxTop        = 1000    // hits of a query
	MaxSpooled    = 5000    // notes that wait in a [Spool]
)

const (
	maxQueryBytes    = 64 << 10
	maxQuestionBytes = 2000
	maxBudget        = 100_000 // tokens of a block
	maxAround        = 20      // neighbours on each side of a hit
	maxPage          = 1000    // memories of a list

	maxLabelBytes = 4 << 10 // of a source, speaker or tag
	maxKeyBytes   = 1 << 10 // of a key, session or kind, which must fit in any database's index beside its scope
	maxTags       = 256
	maxMetaBytes  = 64 << 10
	maxMetaDepth  = 32

	maxNameBytes    = 200
	maxAliases      = 1000      // of one scope, all of which a recall there reads
	maxSpooledBytes = 256 << 10 // of one note, as JSON
)
