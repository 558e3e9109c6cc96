package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/mcp"
	"github.com/cortext/cortext/internal/project"
)

func newMCPCommand(a *app) *cobra.Command {
	var o mcp.Options
	var folder string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve an agent over the Model Context Protocol, on stdin and stdout",
		Long: `Give an agent the tools recall, timeline, get, remember and forget, within one
scope. Without --scope, that is the current repository's or folder's, and the
agent also reads the notes kept in the scope "code".`,
		Example: `  cortext_cli mcp
  cortext_cli mcp --scope personal --read-only`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runMCP(cmd.Context(), a, o, folder) },
	}
	f := cmd.Flags()
	f.StringVar(&folder, "folder", "", "use the scope of this `FOLDER`, not that of the current one")
	f.BoolVar(&o.Inherit, "inherit", false, "let it also read the scopes above --scope")
	f.BoolVar(&o.ReadOnly, "read-only", false, "withhold remember and forget")
	f.BoolVar(&o.AllowForget, "allow-forget", false, "let it erase any memory of its scope, not only those written through MCP")
	cmd.MarkFlagsMutuallyExclusive("read-only", "allow-forget")
	return cmd
}

func runMCP(ctx context.Context, a *app, o mcp.Options, folder string) (err error) {
	// With no project open, an editor leaves its placeholder empty or as it is.
	if strings.HasPrefix(folder, "${") {
		folder = ""
	}
	if a.scope.IsZero() {
		if folder, err = filepath.Abs(folder); err != nil {
			return err
		}
		a.scope = project.Settle(folder)
	}
	o.Scope = a.scope
	if o.Scope.String() == "/" && !o.ReadOnly {
		return hinted{errors.New(`the scope "/" is for reading`), "add --read-only, or name a scope"}
	}
	o.Inherit = o.Inherit || strings.HasPrefix(o.Scope.String(), project.Code+"/")

	a.quiet = true
	loader := mcp.Load(ctx, func(ctx context.Context) (*cortext.Engine, error) {
		err := a.create(ctx)
		return a.engine, err
	})
	defer loader.Close()
	if err = mcp.Serve(ctx, loader, o, os.Stdin, os.Stdout); ctx.Err() != nil {
		return nil // a signal is how clients stop a server
	}
	return err
}
