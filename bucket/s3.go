package bucket

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
	"gocloud.dev/blob"
	"gocloud.dev/blob/s3blob"
)

// patience is how long a server may take to begin its answer.
const patience = time.Minute

func openS3(ctx context.Context, u *url.URL) (*blob.Bucket, error) {
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return nil, err
	}
	for option := range query {
		if option != "endpoint" && option != "region" && option != "profile" {
			return nil, fmt.Errorf("the option %q is none of endpoint, region and profile", option)
		}
	}
	metadata := imds.ClientDisabled
	if strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "false") {
		metadata = imds.ClientEnabled
	}
	cfg, err := config.LoadDefaultConfig(ctx,
		config.WithRegion(query.Get("region")),
		config.WithDefaultRegion("us-east-1"),
		config.WithSharedConfigProfile(query.Get("profile")),
		config.WithEC2IMDSClientEnableState(metadata),
		config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) { t.ResponseHeaderTimeout = patience })))
	if err != nil {
		return nil, err
	}
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		if metadata == imds.ClientDisabled && strings.Contains(err.Error(), "EC2 IMDS") { // the last resort
			return nil, errors.New("no credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or AWS_EC2_METADATA_DISABLED=false to use this machine's role")
		}
		return nil, err
	}
	var options s3blob.Options
	client := s3.NewFromConfig(cfg, func(o *s3.Options) {
		if endpoint := cmp.Or(query.Get("endpoint"), aws.ToString(o.BaseEndpoint)); endpoint != "" {
			// Other services seldom have a host for each bucket, or AWS's newer checksums.
			o.BaseEndpoint, o.UsePathStyle = &endpoint, true
			o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		}
		options.RequestChecksumCalculation = o.RequestChecksumCalculation
	})
	return s3blob.OpenBucket(ctx, client, u.Host, &options)
}

// s3Refusal returns what an S3 server had against a request, unless that was only that an object is missing or there.
func s3Refusal(err error) error {
	refusal, ok := errors.AsType[smithy.APIError](err)
	if !ok {
		return nil
	}
	switch refusal.ErrorCode() {
	case "NoSuchKey", "NotFound", "PreconditionFailed":
		return nil
	}
	return fmt.Errorf("the server says %s: %q", refusal.ErrorCode(), refusal.ErrorMessage())
}
