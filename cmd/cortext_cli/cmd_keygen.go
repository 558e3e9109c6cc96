package main

import (
	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/private"
)

func newKeygenCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "keygen FILE",
		Short: "Make a key file, to encrypt a store with",
		Long: `Write a random key to a new file that only you can read. Keep it apart from the
store, and keep a copy: without it, nobody can read the store or its backups.`,
		Example:          `  cortext_cli keygen ~/.config/cortext/memory.key`,
		Args:             cobra.ExactArgs(1),
		PersistentPreRun: withoutSettings,
		RunE: func(_ *cobra.Command, words []string) error {
			if err := private.Create(words[0], []byte(cortext.GenerateKey()+"\n")); err != nil {
				return err
			}
			if a.json {
				return a.printJSON(map[string]string{"key_file": words[0]})
			}
			a.printf("wrote a new key to %s", words[0])
			return nil
		},
	}
}
