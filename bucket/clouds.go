//go:build clouds

package bucket

// These drivers add much to the size of a program, and to the time that it takes to start.
import (
	_ "gocloud.dev/blob/azureblob" // azblob://
	_ "gocloud.dev/blob/gcsblob"   // gs://
)
