package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/pages"
	"github.com/cortext/cortext/internal/strs"
)

type topicsOptions struct {
	filter cortext.Filter
	limit  int
}

func (o topicsOptions) query(a *app, name string) cortext.TopicQuery {
	return cortext.TopicQuery{Name: name, Filter: a.within(o.filter), Limit: o.limit}
}

func newTopicsCommand(a *app) *cobra.Command {
	var o topicsOptions
	cmd := &cobra.Command{
		Use:   "topics [NAME]",
		Short: "List the pages for people, places, things and themes, or show one",
		Long: `List the pages that the memories make, or show the one called NAME. A page quotes
current statements, each with its date and ID, and leaves out what was corrected.
"profile" holds preferences, decisions and projects, and "latest" the newest statements.`,
		Example: `  cortext_cli topics
  cortext_cli topics profile
  cortext_cli topics Dr Patel`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			if err := a.open(cmd.Context()); err != nil {
				return err
			}
			if len(words) == 0 {
				return runTopics(cmd.Context(), a, o)
			}
			return runTopic(cmd.Context(), a, o, strings.Join(words, " "))
		},
	}
	cmd.Flags().Var(countFlag(&o.limit, 1), "limit", "show up to `N` topics of each kind (default 12), or lines of a page (default 40)")
	addFilterFlags(cmd, &o.filter)
	return cmd
}

func runTopics(ctx context.Context, a *app, o topicsOptions) error {
	list, err := a.engine.Topics(ctx, a.within(o.filter), o.limit)
	if err != nil {
		return err
	}
	if len(list.Topics) == 0 {
		a.sayEmpty(ctx)
	}
	if a.json {
		return a.printJSON(list)
	}
	a.warn(list.Warning)
	scope := a.scope.String()
	for _, t := range list.Topics {
		if t.Scope != scope {
			scope = t.Scope
			a.printf("scope %s", scope)
		}
		count := ""
		if t.Memories > 0 {
			count = fmt.Sprint(t.Memories)
		}
		a.printf("%-7s %5s  %s", t.Kind, count, topicNames(t))
	}
	return nil
}

func runTopic(ctx context.Context, a *app, o topicsOptions, name string) error {
	found, err := a.engine.Topic(ctx, o.query(a, name))
	if err != nil {
		return hintTopics(err)
	}
	if a.json {
		return printEach(a, found)
	}
	for _, page := range found {
		a.warn(page.Warning)
		a.printf("%s", topicHeading(page.Topic))
		a.printTopic(page)
	}
	return nil
}

func (a *app) printTopic(page cortext.TopicPage) {
	if page.Worded != nil {
		a.printf("Worded by a language model")
		for _, line := range page.Worded {
			a.printf("  - %s (%s)", strs.OneLine(line.Text), line.Citation)
		}
		return
	}
	section := ""
	for _, line := range page.Lines {
		if line.Section != section {
			section = line.Section
			a.printf("%s", section)
		}
		a.printf("  - %s (%s)", strs.OneLine(line.Text), line.Citation())
		for _, old := range line.Outdated {
			a.printf("      %s %s (%s)", pages.PartlyOutdated, strs.OneLine(old.Text), old.Citation())
		}
	}
	if len(page.Lines) == 0 {
		a.printf("  nothing so far")
	}
	if page.More > 0 {
		a.printf("  and %d more (see --limit)", page.More)
	}
}

func hintTopics(err error) error {
	if errors.Is(err, cortext.ErrNotFound) {
		return hinted{err, `"cortext_cli topics" lists the pages, and "recall" searches everything`}
	}
	return err
}

func topicNames(t cortext.Topic) string {
	return strs.OneLine(strings.Join(append([]string{t.Name}, t.Aliases...), " = "))
}

func topicHeading(t cortext.Topic) string {
	if t.Memories == 0 {
		return fmt.Sprintf("%s · scope %s", topicNames(t), t.Scope)
	}
	return fmt.Sprintf("%s · %s · %s · scope %s", topicNames(t), t.Kind, memories(t.Memories), t.Scope)
}
