package fault

import "context"

type confidantKey struct{}

// Withhold marks the context of a caller who may learn that something failed, but
// not why: a cause may name a folder, a host or another's memory. Tell hears it instead.
func Withhold(ctx context.Context, tell func(cause error)) context.Context {
	return context.WithValue(ctx, confidantKey{}, tell)
}

// Withheld reports whether a cause must be kept from the caller, and then passes it to whoever may know.
func Withheld(ctx context.Context, cause error) bool {
	tell, withheld := ctx.Value(confidantKey{}).(func(error))
	if withheld {
		tell(cause)
	}
	return withheld
}

// Warning says what has happened, and why unless that is withheld.
func Warning(ctx context.Context, what string, cause error) string {
	if Withheld(ctx, cause) {
		return what
	}
	return what + ": " + cause.Error()
}
