package hub

import "strings"

// The names of the known models.
const (
	Text         = "text"
	Multilingual = "multilingual"
	Judge        = "judge"
	Pictures     = "pictures"
)

// The files of a repository that conversion reads.
const (
	configFile    = "config.json"
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
)

// A model is one revision of a Hugging Face repository.
type model struct {
	name, role           string
	repository, revision string
	// file is the name in the cache. Nothing checks a file that is there, so the name
	// must change whenever the revision or the converted bytes do.
	file      string
	converter converter
	pooling   pooling
	adapter   string // merged into the weights; see adapt
	sources   []source
}

// A source is one file to download.
type source struct {
	name   string
	size   int64
	sha256 string
}

var catalog = []model{
	{
		name:       Text,
		role:       "text in English",
		repository: "sentence-transformers/all-MiniLM-L6-v2",
		revision:   "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		file:       "all-MiniLM-L6-v2-v1-f16.gguf",
		converter:  convertBERT,
		pooling:    poolMean,
		sources: []source{
			{configFile, 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
			{tokenizerFile, 466247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
			{weightsFile, 90868376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
		},
	},
	{
		name:       Multilingual,
		role:       "text in 50 languages",
		repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
		revision:   "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
		file:       "paraphrase-multilingual-MiniLM-L12-v2-v1-f16.gguf",
		converter:  convertBERT,
		pooling:    poolMean,
		sources: []source{
			{configFile, 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"},
			{tokenizerFile, 9081518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"},
			{weightsFile, 470641600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"},
		},
	},
	{
		name:       Judge,
		role:       "telling corrections from related facts",
		repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
		revision:   "233902d25c440f23af6f7d6e94d2946bac0bee0a",
		file:       "revision-judge-9d05f818-v1-f16.gguf", // with the start of the adapter's SHA-256
		converter:  convertBERT,
		pooling:    poolRank,
		adapter:    judgeAdapter,
		sources: []source{
			{configFile, 794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"},
			{tokenizerFile, 711396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"},
			{weightsFile, 90870598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"},
		},
	},
	{
		name:       Pictures,
		role:       "finding pictures",
		repository: "google/siglip-base-patch16-224",
		revision:   "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
		file:       "siglip-base-patch16-224-v1-f16.gguf",
		converter:  convertSigLIP,
		sources: []source{
			{configFile, 432, "cd85b3d28829722820bcb89a2cfbb4160e55fd359249a3044da724166a8d9688"},
			{tokenizerFile, 2399357, "c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920"},
			{weightsFile, 812672320, "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"},
		},
	},
	whisper(Speech, "speech and sounds", "tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
		source{configFile, 1983, "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98"},
		source{weightsFile, 151061672, "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395"}),
	whisper(SpeechBase, "speech, more accurately", "base", "e37978b90ca9030d5170a5c07aadb050351a65bb",
		source{configFile, 1983, "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1"},
		source{weightsFile, 290403936, "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"}),
	whisper(SpeechSmall, "speech, most accurately", "small", "973afd24965f72e36ca33b3055d56a652f456b4d",
		source{configFile, 1967, "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4"},
		source{weightsFile, 966995080, "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"}),
}

// Known reports whether name is a model that [Cache.Fetch] can get.
func Known(name string) bool {
	_, ok := find(name)
	return ok
}

func find(name string) (model, bool) {
	for _, m := range catalog {
		if m.name == name {
			return m, true
		}
	}
	return model{}, false
}

func knownNames() string {
	names := make([]string, len(catalog))
	for i, m := range catalog {
		names[i] = m.name
	}
	return "one of " + strings.Join(names, ", ")
}

func (m model) downloadSize() int64 {
	var total int64
	for _, s := range m.sources {
		total += s.size
	}
	return total
}
