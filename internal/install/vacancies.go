package install

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Vacancies are the places of a file that were there but empty before Cortext
// filled them, each with its text. Nothing in the file tells them from those
// that Cortext made, and uninstalling must keep the one kind and remove the other.
// So they are written down, in Cortext's own folder. Without that record an empty
// place is removed, which means the same to the agent.
type vacancies map[string]string

// wholeFile is the place of a file that was blank.
const wholeFile = ""

// readVacancies returns those of all files, and where they are kept.
func readVacancies() (all map[string]vacancies, path string) {
	all = map[string]vacancies{}
	dir, _ := os.UserConfigDir() // Agents has found it
	path = filepath.Join(dir, "cortext", "installed.json")
	if data, err := os.ReadFile(path); err == nil && (json.Unmarshal(data, &all) != nil || all == nil) {
		all = map[string]vacancies{}
	}
	return all, path
}

func vacanciesOf(file string) vacancies {
	if all, _ := readVacancies(); all[file] != nil {
		return all[file]
	}
	return vacancies{}
}

func saveVacancies(changes []Change) error {
	all, path := readVacancies()
	for _, c := range changes {
		if all[c.target] = c.filled; len(c.filled) == 0 {
			delete(all, c.target)
		}
	}
	if len(all) == 0 {
		_ = os.Remove(path) // mostly there is none
		return nil
	}
	data, err := json.MarshalIndent(all, "", "  ")
	if err == nil {
		err = write(path, string(data)+"\n")
	}
	if err != nil {
		return fmt.Errorf("note what to restore on uninstalling: %w", err)
	}
	return nil
}
