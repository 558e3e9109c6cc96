package prose

import "testing"

// The counts are those of the tokenizers of openai-community/gpt2 and HuggingFaceTB/SmolLM2-135M-Instruct.
func TestTokensErrsHighButNotWildly(t *testing.T) {
	for _, c := range []struct {
		text         string
		gpt2, smolLM int
	}{
		{"We moved the meeting to Thursday, because the big room is being painted.", 15, 15},
		{"Dr. Okafor added levothyroxine, 25 mcg, and stopped the ibuprofen.", 23, 22},
		{"for i := range xs {\n\tif err := fs.WalkDir(root, xs[i], visit); err != nil {\n\t\treturn fmt.Errorf(\"walk %q: %w\", xs[i], err)\n\t}\n}", 58, 55},
		{"2026-07-14 09:30, 1,204.55, +44 20 7946 0958", 23, 43},
		{"9f86d081884c7d659a2feaa0c55ad015a3bf4f1b", 27, 36},
		{"aGVsbG8gd29ybGQgZnJvbSBDb3J0ZXh0Cg==", 30, 33},
		{"https://example.com/api/v2/userProfiles?sortBy=lastLogin", 20, 20},
		{"Der Tierarzttermin wurde auf nächsten Donnerstag verschoben.", 24, 23},
		{"Eläinlääkäriaika siirrettiin ensi torstaille.", 22, 22},
		{"Приём у ветеринара перенесли на четверг.", 44, 28},
		{"兽医的预约改到了下星期四。", 27, 21},
		{"獣医の予約は来週の木曜日に変更されました。", 36, 39},
		{"पशु चिकित्सक की नियुक्ति गुरुवार को है।", 65, 41},
		{"🐕🎉👩\u200d⚕️", 14, 15},
	} {
		if got, most := Tokens(c.text), max(c.gpt2, c.smolLM); got < most || got > 2*most {
			t.Errorf("Tokens(%q) = %d, want from %d to twice that", c.text, got, most)
		}
	}
}
