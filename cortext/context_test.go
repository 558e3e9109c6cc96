package cortext

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func march(day int) time.Time { return time.Date(2026, 3, day, 9, 0, 0, 0, time.UTC) }

func blockFor(t *testing.T, e *Engine, p Prompt) Block {
	t.Helper()
	block, err := e.Context(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return block
}

// requireLines fails unless the block has exactly these lines within its fence.
func requireLines(t *testing.T, block Block, want ...string) {
	t.Helper()
	var got []string
	if lines := strings.Split(block.Text, "\n"); block.Text != "" {
		got = lines[1 : len(lines)-1]
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", block.Text, strings.Join(want, "\n"))
	}
}

func TestContextShowsWhatIsOutdatedOnlyBeneathItsCorrection(t *testing.T) {
	e := open(t, Options{})
	rememberAll(t, e, []Note{
		{Text: "The vet appointment is on July 12 at 9am with Dr. Okafor.", Time: march(1), Kind: "old"},
		{Text: "The vet appointment was moved to July 14 at 2pm.", Time: march(2), Replaces: 1},
		{Text: "The garage code is 4417.", Time: march(3)},
		{Text: "The garage code is now 9021.", Time: march(4), Replaces: 3},
	})
	vet := []string{
		"2026-03-02", "- note: The vet appointment was moved to July 14 at 2pm.",
		"  partly outdated by the above, 2026-03-01 note: The vet appointment is on July 12 at 9am with Dr. Okafor.",
	}
	requireLines(t, blockFor(t, e, Prompt{Text: "when is the vet appointment?"}), vet...)
	requireLines(t, blockFor(t, e, Prompt{Text: "who is Okafor?"}), vet...)
	requireLines(t, blockFor(t, e, Prompt{Text: "who is Okafor?", KnownIDs: []int64{2}}), vet...)
	requireLines(t, blockFor(t, e, Prompt{Text: "who is Okafor?", KnownIDs: []int64{1}}), vet[:2]...)
	requireLines(t, blockFor(t, e, Prompt{Text: "who is Okafor?", KnownIDs: []int64{1, 2}}))
	requireLines(t, blockFor(t, e, Prompt{Text: "who is Okafor?", Filter: Filter{Kind: "old"}}))
	requireLines(t, blockFor(t, e, Prompt{Text: "what is the garage code?"}), "2026-03-04", "- note: The garage code is now 9021.")
	requireLines(t, blockFor(t, e, Prompt{Text: "what is the garage code?", AsOf: march(3)}), "2026-03-03", "- note: The garage code is 4417.")
}

func TestAnotherNameForTheSameDoesNotStayBeneathACorrection(t *testing.T) {
	e, ward := open(t, Options{}), ScopeOf("home/ward")
	rememberAll(t, e, []Note{
		{Text: "The door code for Margaret Hale is 4417.", Scope: ward, Time: march(1)},
		{Text: "The door code for Mum is now 9021.", Scope: ward, Time: march(2), Replaces: 1},
	})
	requireOldCode := func(want bool) {
		t.Helper()
		for _, p := range []Prompt{{Text: "what is the door code?"}, {Digest: true}} {
			p.Scope = ScopeOf("home")
			if got := blockFor(t, e, p).Text; !strings.Contains(got, "9021") || strings.Contains(got, "4417") != want {
				t.Errorf("want the old code: %v, got\n%s", want, got)
			}
		}
	}
	addAlias(t, e, ScopeOf("home/other"), "Mum", "Margaret Hale")
	requireOldCode(true)
	addAlias(t, e, ScopeOf("home"), "Mum", "Margaret Hale")
	requireOldCode(false)
}

func TestContextShowsAReplyWithWhatItAnswers(t *testing.T) {
	e := open(t, Options{})
	turn := func(session, speaker, text string) Note {
		return Note{Session: session, Speaker: speaker, Text: text, Time: march(1)}
	}
	rememberAll(t, e, []Note{
		turn("a", Assistant, "I have read the schema. Shall I store invoices in Postgres?"),
		turn("b", "user", "The office plants need watering."),
		turn("a", "user", "yes"),
		turn("b", "user", "Rotate the webhook signing certificate."),
		turn("b", Assistant, "Edited tls.go"),
		turn("b", Assistant, "Done: the new certificate expires in 2031."),
	})
	for prompt, want := range map[string]string{
		"are invoices stored in Postgres?":          "- user: yes\n  in reply to assistant: Shall I store invoices in Postgres?\n",
		"when does the webhook certificate expire?": "expires in 2031.\n  in reply to user: Rotate the webhook signing certificate.\n",
	} {
		if got := blockFor(t, e, Prompt{Text: prompt, KnownIDs: []int64{4}}).Text; !strings.Contains(got, want) {
			t.Errorf("%s\n%s", prompt, got)
		}
	}
}

func TestContextLeavesOutTheKnownTurnsOfASession(t *testing.T) {
	e := open(t, Options{})
	const prompt = "Raise the upload timeout of the billing worker."
	rememberAll(t, e, []Note{
		{Text: "The billing worker's upload timeout is set in worker.toml.", Session: "past", Time: march(1)},
		{Text: "Uploads of the billing worker time out on large files.", Session: "now", Time: march(2)},
		{Text: "The billing worker retries an upload after each timeout.", Session: "now", Time: march(3)},
		{Text: prompt, Session: "now", Time: march(4)},
	})
	for since, want := range map[time.Time][]int64{{}: {1}, march(3): {1, 2}} {
		ids := blockFor(t, e, Prompt{Text: prompt, KnownSession: "now", KnownSince: since}).IDs
		if slices.Sort(ids); !slices.Equal(ids, want) {
			t.Errorf("since %v: got %v, want %v", since, ids, want)
		}
	}
}

func TestContextOfInstructions(t *testing.T) {
	e := open(t, Options{})
	rememberAll(t, e, []Note{
		{Text: "The staging database listens on port 6543.", Time: march(1)},
		{Text: "We will try again and continue with the mural.", Time: march(1)},
		{Text: "The staging database password rotates weekly.", Scope: ScopeOf("other")},
	})
	pasted := strings.Repeat("Stir the onions over a low flame until they turn golden. ", 2*maxQueryBytes/50)
	for _, prompt := range []string{
		"Connect the importer to the staging database.",
		pasted + "\xff Then connect the importer to the staging database.",
		"Connect the importer to the staging database.\n```\n" + pasted + "```",
		"A stray ` mark. " + pasted + "Then connect the importer to the staging database.",
	} {
		requireLines(t, blockFor(t, e, Prompt{Text: prompt}), "2026-03-01", "- note: The staging database listens on port 6543.")
	}
	for _, prompt := range []string{pasted, "Write a haiku about autumn.", "ok", "try again", "continue", "<private>staging database</private>"} {
		if block := blockFor(t, e, Prompt{Text: prompt}); block.Text != "" || block.Tokens != 0 || len(block.IDs) != 0 {
			t.Errorf("%.40q gave %+v", prompt, block)
		}
	}
}

func TestContextKeepsToItsBudget(t *testing.T) {
	e := open(t, Options{})
	filler := strings.Repeat("The river rose and the hills stayed green all through that spring. ", 60)
	notes := []Note{{Text: filler + "The spare key to the greenhouse is under the blue pot. " + filler}}
	for i := range 40 {
		notes = append(notes, Note{Text: fmt.Sprintf("Greenhouse bed %d holds seedlings of batch %x.", i, i*7919), Time: march(1 + i%9), NoRevise: true})
	}
	rememberAll(t, e, notes)
	for _, budget := range []int{1, 40, 90, 120, 250, 500, 2000} {
		for _, p := range []Prompt{{Text: "what is in the greenhouse beds?"}, {Digest: true}} {
			p.Budget = budget
			if block := blockFor(t, e, p); block.Tokens > budget || (block.Text == "") != (budget <= 40) || (block.Text == "") != (block.Warning != "") {
				t.Errorf("budget %d, digest %v: %+v", budget, p.Digest, block)
			}
		}
	}
	got := blockFor(t, e, Prompt{Text: "where is the spare key?", Budget: 90}).Text
	if !strings.Contains(got, "- note (from #1): … ") || !strings.Contains(got, "The spare key to the greenhouse is under the blue pot.") {
		t.Errorf("the passage is missing:\n%s", got)
	}
}

func TestDigestPutsStandingNotesBeforeWhatWasDoneLast(t *testing.T) {
	e := open(t, Options{})
	repo := ScopeOf("code/shop")
	notes := []Note{
		{Text: "Always use pnpm.", Scope: ScopeOf("code"), Time: march(1)},
		{Text: "Prices are stored in cents.", Scope: repo, Kind: "decision", Session: "a", Time: march(1)},
		{Text: "The blog is written in Ruby.", Scope: ScopeOf("code/blog"), Time: march(1)},
	}
	for i := range digestDepth + 10 {
		notes = append(notes, Note{Text: fmt.Sprintf("Edited cart%d.go", i), Scope: repo, Kind: "edit", Session: "b", Speaker: Assistant, Time: march(2), NoRevise: true})
	}
	rememberAll(t, e, append(notes,
		Note{Text: "Never push to main.", Scope: repo, Session: "b", Speaker: "user", Time: march(3)},
		Note{Text: "The cart now rounds each line.", Scope: repo, Session: "b", Speaker: Assistant, Time: march(3)}))
	last := int64(len(notes))
	want := []int64{last + 1, 2, 1, last + 2, last, last - 1, last - 2}
	if block := blockFor(t, e, Prompt{Digest: true, Filter: Filter{Scope: repo, Inherit: true}}); !slices.Equal(block.IDs, want) {
		t.Errorf("got %v, want %v:\n%s", block.IDs, want, block.Text)
	}
}

func TestContextRefuses(t *testing.T) {
	e := open(t, Options{})
	for _, p := range []Prompt{
		{}, {Text: "x", Digest: true}, {Digest: true, AsOf: march(1)}, {Text: "x", Budget: -1}, {Text: "x", Budget: maxBudget + 1},
		{Text: "x", KnownSince: march(1)}, {Text: "ok", MinScore: new(2.0)}, {Text: "x", Filter: Filter{Scope: ScopeOf("users/")}},
	} {
		if _, err := e.Context(t.Context(), p); !errors.Is(err, ErrInvalid) {
			t.Errorf("%+v: error %v", p, err)
		}
	}
}

// talk stores a conversation in which a user and an agent take turns.
func talk(t *testing.T, e *Engine, session string, day int, turns ...string) {
	t.Helper()
	for i, text := range turns {
		remember(t, e, Note{Text: text, Session: session, Speaker: []string{"user", Assistant}[i%2], Time: march(day), NoRevise: true})
	}
}

func TestAnEchoOfWhatWasCorrectedIsMarked(t *testing.T) {
	e := open(t, Options{})
	talk(t, e, "a", 1, "The job queue runs on Redis.", "Then I will connect the workers of the job queue to Redis.", "Is that all?", "Will do.")
	remember(t, e, Note{Text: "The job queue runs on SQS now.", Session: "b", Speaker: "user", Time: march(2), Replaces: 1})
	const echo = "- assistant (may be outdated): Then I will connect the workers of the job queue to Redis."
	requireLines(t, blockFor(t, e, Prompt{Digest: true}), "2026-03-02", "- user: The job queue runs on SQS now.", "2026-03-01", echo)
	if got := blockFor(t, e, Prompt{Text: "what do the workers of the job queue connect to?"}).Text; !strings.Contains(got, echo) {
		t.Error(got)
	}
}

func TestAnInstructionDoesNotMatchItsOwnPast(t *testing.T) {
	e := open(t, Options{})
	talk(t, e, "a", 1, "The logo should be green.", "I have changed the colour in the theme file.", "Commit this.", "It went in as 4f2a9c1.")
	requireLines(t, blockFor(t, e, Prompt{Text: "Commit this."}))
}

func TestListingSeveralScopesKeepsTheOrderOfTime(t *testing.T) {
	e := open(t, Options{})
	for i, scope := range []string{"code", "code/a", "code/b", "code/a", "code", "code/a/x"} {
		remember(t, e, Note{Text: fmt.Sprint("Note ", i), Scope: ScopeOf(scope), Time: march(9 - i), NoRevise: true})
	}
	for scope, want := range map[string][]int64{"code/a": {1, 2, 4, 5}, "code/b": {1, 3, 5}} {
		page, err := e.List(t.Context(), Filter{Scope: ScopeOf(scope), Inherit: true}, "", 4)
		if !slices.EqualFunc(page.Memories, want, func(m Memory, id int64) bool { return m.ID == id }) || err != nil {
			t.Errorf("%s: got %v, error %v", scope, page.Memories, err)
		}
	}
}
