package gist

// isKin reports whether a word names a relative or somebody as close.
func isKin(word string) bool {
	switch word {
	case "mum", "mom", "mummy", "mommy", "mother", "mama", "dad", "daddy", "father", "papa", "nan", "nana", "gran", "granny",
		"grandma", "grandmother", "grandpa", "grandad", "granddad", "grandfather", "sister", "brother", "son", "daughter", "wife",
		"husband", "partner", "aunt", "auntie", "uncle", "cousin", "niece", "nephew", "grandson", "granddaughter", "girlfriend",
		"boyfriend", "fiance", "fiancee", "fiancé", "fiancée", "friend", "neighbour", "neighbor":
		return true
	}
	return false
}

// isTitle reports whether a word stands before a person's name.
func isTitle(word string) bool {
	switch word {
	case "dr", "mr", "mrs", "ms", "miss", "mx", "prof", "professor", "sir", "dame", "doctor", "nurse", "rev", "captain":
		return true
	}
	return false
}

// isOccupation reports whether a word says what a person does.
func isOccupation(word string) bool {
	switch word {
	case "nurse", "doctor", "carer", "physio", "vet", "gp", "dentist", "pharmacist", "plumber", "electrician", "teacher", "colleague",
		"manager", "boss", "author", "actor", "actress", "director", "singer", "writer", "client", "customer", "landlord", "coach",
		"therapist", "user", "assistant", "team":
		return true
	}
	return false
}

// isHumanVerb reports whether a word is something that people do and things do not.
func isHumanVerb(word string) bool {
	switch word {
	case "said", "says", "told", "tells", "asked", "asks", "thinks", "wants", "likes", "loves", "hates", "prefers", "enjoys", "lives",
		"phoned", "rang", "visited", "visits", "came", "comes", "agreed", "suggested", "recommends", "recommended", "met", "wrote",
		"knows", "feels", "felt", "ate", "slept", "brought":
		return true
	}
	return false
}

// isMotion reports whether a word leads to a place.
func isMotion(word string) bool {
	switch word {
	case "go", "goes", "going", "went", "gone", "been", "move", "moves", "moved", "moving", "trip", "trips", "travel", "travelled",
		"traveled", "travelling", "traveling", "fly", "flew", "flying", "flight", "drive", "drove", "driving", "visit", "visiting", "back":
		return true
	}
	return false
}

// isPlace reports whether a word is part of the name of a place.
func isPlace(word string) bool {
	switch word {
	case "street", "road", "lane", "avenue", "square", "hospital", "clinic", "surgery", "pharmacy", "centre", "center", "park",
		"garden", "gardens", "school", "university", "college", "library", "museum", "church", "cathedral", "station", "airport",
		"hotel", "cafe", "café", "restaurant", "city", "town", "county", "island", "islands", "lake", "river", "mount", "mountain",
		"mountains", "valley", "canyon", "beach", "bay", "coast", "forest", "sea", "ocean":
		return true
	}
	return false
}

// isCalendar reports whether a word names a day or a month.
func isCalendar(word string) bool {
	switch word {
	case "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "mondays", "tuesdays", "wednesdays",
		"thursdays", "fridays", "saturdays", "sundays", "mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri", "january",
		"february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december", "jan", "feb",
		"mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec":
		return true
	}
	return false
}

// isNationality reports whether a word has a capital and yet is an adjective.
func isNationality(word string) bool {
	switch word {
	case "english", "british", "irish", "scottish", "welsh", "american", "canadian", "australian", "european", "african", "asian",
		"french", "german", "italian", "spanish", "portuguese", "dutch", "greek", "russian", "polish", "swedish", "danish",
		"turkish", "indian", "chinese", "japanese", "korean", "thai", "vietnamese", "mexican", "brazilian", "latin", "roman",
		"christian", "jewish", "muslim", "western", "eastern", "northern", "southern", "victorian":
		return true
	}
	return false
}

// isInterjection reports whether a word greets, thanks or exclaims.
func isInterjection(word string) bool {
	switch word {
	case "hey", "hi", "hello", "bye", "goodbye", "dear", "thanks", "thank", "thx", "cheers", "congrats", "congratulations", "wow",
		"woah", "whoa", "oh", "ooh", "aw", "aww", "ah", "um", "well", "yeah", "yea", "yep", "yup", "yes", "nope", "ok", "okay",
		"sure", "sorry", "please", "agreed", "absolutely", "definitely", "exactly", "totally", "anyway", "haha", "lol", "omg", "btw",
		"fyi", "gosh", "glad":
		return true
	}
	return false
}

// isCommand reports whether a word is a verb that often opens an instruction.
func isCommand(word string) bool {
	switch word {
	case "use", "ask", "tell", "call", "ring", "phone", "email", "text", "meet", "see", "visit", "take", "give", "get", "put", "keep",
		"make", "let", "buy", "pay", "book", "bring", "pick", "send", "check", "add", "remove", "run", "write", "read", "try",
		"remember", "remind", "avoid", "include", "start", "stop", "show", "answer", "reply", "leave":
		return true
	}
	return false
}

// isCategory reports whether a word names a kind of thing that one has tastes in, and so tells no two apart.
func isCategory(word string) bool {
	switch word {
	case "movie", "film", "book", "novel", "music", "song", "album", "genre", "author", "actor", "acting", "writing", "style", "food",
		"dish", "climate", "region", "place", "travel", "visiting", "listening", "reading", "watching":
		return true
	}
	return false
}

// isLead reports whether a word may stand between a subject and its verb.
func isLead(word string) bool {
	switch word {
	case "really", "also", "just", "absolutely", "totally", "definitely", "actually", "genuinely", "truly", "generally", "usually",
		"personally", "particularly", "especially", "simply", "honestly", "recently", "lately", "currently", "finally", "completely",
		"still", "now", "always", "never", "often", "even", "much", "more", "so", "very", "quite", "rather", "pretty", "such",
		"super", "do", "does", "don't", "doesn't", "didn't", "can't", "cannot", "not", "no", "longer", "am", "is", "are", "was",
		"were", "be", "been", "have", "has", "haven't", "hasn't", "had", "a", "big", "huge", "used", "to", "come", "came", "grown",
		"grew", "started", "get", "getting", "got", "gotten", "become", "find", "finding", "found", "think", "myself", "tend", "seem", "seems", "all",
		"both":
		return true
	}
	return false
}

// isVague reports whether a word is too general to head a page.
func isVague(word string) bool {
	switch word {
	case "thing", "stuff", "something", "anything", "everything", "nothing", "someone", "everyone", "anyone", "somebody", "everybody",
		"nobody", "one", "way", "kind", "sort", "type", "lot", "bit", "ton", "bunch", "couple", "few", "part", "piece", "side",
		"end", "start", "top", "rest", "half", "number", "amount", "level", "point", "case", "fact", "idea", "reason", "example",
		"matter", "sense", "form", "time", "moment", "minute", "hour", "day", "night", "week", "weekend", "month", "year", "morning",
		"afternoon", "evening", "today", "tonight", "yesterday", "tomorrow", "now", "lately", "currently", "recently", "ago", "soon",
		"still", "always", "never", "often", "sometimes", "maybe", "really", "actually", "even", "much", "more", "less", "last",
		"next", "first", "second", "third", "past", "future", "recent", "current", "latest", "early", "late", "new", "old", "young",
		"big", "small", "little", "long", "short", "high", "low", "huge", "large", "whole", "full", "own", "same", "different",
		"similar", "good", "great", "best", "better", "bad", "worse", "worst", "nice", "cool", "fun", "awesome", "amazing", "lovely",
		"pretty", "real", "true", "right", "wrong", "hard", "easy", "tough", "strong", "important", "special", "main", "major",
		"key", "super", "favourite", "favorite", "interesting", "exciting", "fascinating", "inspiring", "rewarding", "challenging",
		"incredible", "fantastic", "happy", "unique", "perfect", "simple", "certain", "specific", "general", "local", "entire",
		"extra", "daily", "able", "sure", "people", "person", "folk", "guy", "life", "world", "place", "area", "experience",
		"feeling", "thought", "chance", "opportunity", "difference", "impact", "importance", "journey", "step", "look", "pic",
		"picture", "photo", "note", "update", "reminder", "speaking", "going", "getting", "making", "taking", "doing", "having",
		"trying", "looking", "using", "feel", "need", "want", "like", "love", "hope", "help", "know", "think", "make", "take", "get",
		"come", "keep", "give", "go", "say", "see", "try", "use", "work", "mean", "seem", "let", "back", "away", "together",
		"around", "along", "across", "plus", "due", "anymore", "mg", "ml":
		return true
	}
	return false
}
