package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link        = regexp.MustCompile(`\]\(([^):#\s]*)(?:#([^)\s]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
	code        = regexp.MustCompile("(?s)```.*?```|`[^`\n]*\\]\\([^`\n]*`")
)

func TestLinksInTheDocsLeadSomewhereAndReachEveryPage(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*.md")
	unreached := slices.Clone(pages)
	for _, page := range append(pages, "../README.md", "../CHANGELOG.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range link.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			if page == "../README.md" {
				unreached = slices.DeleteFunc(unreached, func(other string) bool { return other == target })
			}
			if _, err := os.Stat(target); err != nil || found[2] != "" && !slices.Contains(anchorsOf(target), found[2]) {
				t.Errorf("%s has a broken link: %s", page, found[0])
			}
		}
	}
	if len(unreached) > 0 {
		t.Errorf("the README has no link to %v", unreached)
	}
}

func anchorsOf(page string) (anchors []string) {
	text, _ := os.ReadFile(page)
	for _, found := range heading.FindAllStringSubmatch(string(text), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return anchors
}
