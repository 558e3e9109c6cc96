// Package cortext is local memory for apps, agents, devices and people: text,
// speech and pictures go into one SQLite file, and the few memories that matter
// come back in about a millisecond, corrections first.
//
//	engine, err := cortext.Open(ctx, "memory.db", cortext.Options{})
//	receipt, err := engine.Remember(ctx, cortext.Note{Text: "The vet moved to July 14."})
//	result, err := engine.Recall(ctx, cortext.Query{Text: "When is the vet?"})
//
// A [Memory] never changes: a later one supersedes it, or it is forgotten. Each lies
// in one [Scope], such as "users/ann", and a read sees only what its [Filter] selects.
// An [Engine] is safe for concurrent use, and any number of processes may open
// one file. Each call sees every write that was acknowledged before it began.
//
// # The dozen calls that most programs need
//
//   - [Open] and [Engine.Close] begin and end.
//   - [Engine.Remember] stores a [Note], and [Engine.RememberAll] many.
//   - [Engine.Recall] ranks the memories that match a [Query].
//   - [Engine.Ask] gives a person one answer to a [Question], or none.
//   - [Engine.Context] gives a language model the facts that bear on a [Prompt].
//   - [Engine.Process] takes each [Signal] of a stream, and decides what to keep and when to speak up.
//   - [Engine.Get] and [Engine.List] read memories by ID and by time.
//   - [Engine.Forget] erases some for good, and [Engine.ForgetAll] all that a filter selects.
//
// # The rest, by subject
//
// Each stands alone, so skip those that you have no use for.
//
//   - Scopes: [ScopeOf] for a path that you wrote, [ScopeFrom] for segments from anybody.
//   - Pictures and sound: [File] and the other makers of [Media]; [Engine.Original] to read one back.
//   - Browsing: [Engine.Timeline], [Engine.Links], [Engine.Facets], [Engine.Stats].
//   - Corrections: [Engine.History] and [Engine.Corrections] show them, [Engine.Unlink]
//     undoes one, and [Engine.Feedback] nudges the ranking.
//   - Streams: [Engine.Flush], [Engine.Reset], [Engine.Gauges], [DefaultKnobs].
//   - Topics: [Engine.Topics], [Engine.Topic], [Engine.Graph]; [Engine.ExportMarkdown]
//     and [Engine.ImportMarkdown] to edit them as files.
//   - Other names: [Engine.AddAlias], [Engine.Aliases], [Engine.RemoveAlias].
//   - Documents: [Engine.Index], and [Engine.Stamps] to tell which have changed.
//   - Capturing in a hurry: [SpoolOf], [Engine.Drain], [Redact].
//   - Copies: [Engine.Export] and [Engine.Import]; [Engine.Backup], [VerifyBackup] and [Restore]; [Engine.Sync].
//   - Encryption: [GenerateKey], [NewKey], [ReadKey], [CheckKey], [Rekey].
//   - Models: [Models], [FetchModel], [Engine.Prepare], [Engine.Embed].
//   - Upkeep: [Engine.Consolidate], [Engine.Check], [Engine.Reindex], [Engine.Release].
//   - Sharing with the command line and between servers: [DefaultPath], [OpenCredentials].
//
// Errors to branch on begin with [ErrInvalid]. The manual is docs/go.md.
package cortext
