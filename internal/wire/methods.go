package wire

// Methods is the whole API. The comment on cortext_call in ffi/cortext.h documents it.
var Methods = []Method{
	method("remember", "Store a memory", Writes|TakesData, remember),
	method("remember_all", "Store many memories, much faster", Writes, rememberAll),
	method("recall", "Find the memories that answer a question", Reads|TakesData, recall),
	method("ask", "Give one answer to a question, or none", Reads|TakesData, ask),
	method("context", "Give what bears on a prompt, as a block for a language model", Reads, contextFor),
	method("process", "Pass on what is heard, and learn what to raise", Writes|TakesData, process),
	method("flush", "Close a scope's open units", Writes, flush),
	method("reset", "Start a scope's control loop afresh", Writes, reset),
	method("embed", "Give the vector of a text, picture or sound", Reads|TakesData|Storeless, embed),
	method("embed_all", "Give the vectors of many inputs", Reads|Storeless, embedAll),

	method("get", "Give memories by ID", Reads, get),
	method("original", "Give the picture or recording of a memory", Reads, original),
	method("list", "List memories, newest first", Reads, list),
	method("timeline", "Give what was said before and after a memory", Reads, timeline),
	method("history", "Give how a fact changed", Reads, history),
	method("corrections", "Give what some memories directly supersede or are superseded by", Reads, corrections),
	method("links", "Give what a memory is linked to", Reads, links),
	method("facets", "Count memories by their labels", Reads, facets),
	method("topics", "List the pages for people, places, things and themes", Reads, topics),
	method("topic", "Give the page with a name", Reads, topic),
	method("graph", "Give the entities that are mentioned with one", Reads, graph),
	method("aliases", "List the names that mean the same", Reads, aliases),
	method("stats", "Sum up the store", Reads, stats),

	method("feedback", "Say that hits were useful, or the wrong ones", Writes, feedback),
	method("forget", "Erase memories by ID, for good", Writes, forget),
	method("forget_all", "Erase all that a filter selects, for good", Writes, forgetAll),
	method("add_alias", "Make either of two names find both", Writes, addAlias),
	method("remove_alias", "Erase one alias of a name, or all of them", Writes, removeAlias),
	method("unlink", "Undo a wrong correction", Writes, unlink),

	method("consolidate", "Catch up on corrections, near-duplicates and the index", Writes, consolidate),
	method("export", "Give memories as JSON Lines", Reads, export),
	method("import", "Add the memories of an export", Writes|TakesData|Unscoped, importAll),
	method("check", "Verify the store, or repair it", Writes|Unscoped, check),
	method("reindex", "Convert the store to another text model", Writes|Unscoped, reindex),
	method("prepare", "Download and load the models of a modality", Writes|Unscoped, prepare),
}
