package docker

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"

	"podium/internal/ctf/engine"
	"podium/internal/format/dockerfile"
)

// Provide implements engine.Engine.
func (e *Engine) Provide(ctx context.Context, image engine.Image, log io.Writer) (string, error) {
	if image.Build == nil {
		return image.Name, e.pull(ctx, image.Name, log)
	}
	name := "localhost/podium-" + image.Site + ":" + image.Name
	if has, err := e.hasImage(ctx, name); has || err != nil {
		return name, err
	}
	return name, e.build(ctx, name, image, log)
}

// Discard implements engine.Engine.
func (e *Engine) Discard(ctx context.Context, name string) error {
	return engine.UnlessGone(e.api.Call(ctx, http.MethodDelete, "/images/"+name, nil, nil))
}

// Publish builds an image and pushes it to a repository, such as //USER:PASSWORD@HOST/PATH, whence others can pull it.
func (e *Engine) Publish(ctx context.Context, image engine.Image, repository *url.URL, log io.Writer) (string, error) {
	name, tag := repository.Host+repository.Path, image.Site+"-"+image.Name
	if err := e.build(ctx, name+":"+tag, image, log); err != nil {
		return "", err
	}
	password, _ := repository.User.Password()
	credentials, err := json.Marshal(map[string]string{
		"username": repository.User.Username(), "password": password, "serveraddress": repository.Host,
	})
	if err != nil {
		return "", err
	}
	header := http.Header{"X-Registry-Auth": {base64.URLEncoding.EncodeToString(credentials)}}
	return name + ":" + tag, e.follow(ctx, "/images/"+name+"/push?tag="+tag, nil, header, log)
}

func (e *Engine) hasImage(ctx context.Context, name string) (bool, error) {
	err := e.api.Call(ctx, http.MethodGet, "/images/"+name+"/json", nil, nil)
	return err == nil, engine.UnlessGone(err)
}

func (e *Engine) pull(ctx context.Context, name string, log io.Writer) error {
	if has, err := e.hasImage(ctx, name); has || err != nil {
		return err
	}
	// Without a tag, Docker would pull them all.
	if !strings.ContainsAny(path.Base(name), ":@") {
		name += ":latest"
	}
	return e.follow(ctx, "/images/create?fromImage="+url.QueryEscape(name), nil, nil, log)
}

// build checks the Dockerfile where it is used, so that it does not matter how it was stored.
func (e *Engine) build(ctx context.Context, name string, image engine.Image, log io.Writer) error {
	files, err := image.Open()
	if err != nil {
		return err
	}
	recipe, err := dockerfile.InContext(files, image.Build.Dockerfile, image.Build.Target)
	files.Close()
	if err != nil {
		return err
	}
	query := url.Values{"t": {name}, "dockerfile": {image.Build.Dockerfile}, "target": {image.Build.Target}, "forcerm": {"1"}}
	if len(image.Build.Args) > 0 {
		arguments, _ := json.Marshal(image.Build.Args) //nolint:errchkjson // It is plain data.
		query.Set("buildargs", string(arguments))
	}
	// Through this route BuildKit tells nothing but its result, and cannot pull. Podman has one builder, for both.
	if recipe.NeedsBuildKit {
		query.Set("version", "2")
		for _, base := range recipe.Bases {
			if err := e.pull(ctx, base, log); err != nil {
				return err
			}
		}
	}
	if files, err = image.Open(); err != nil {
		return err
	}
	defer files.Close()
	return e.follow(ctx, "/build?"+query.Encode(), files, nil, log)
}

// follow makes a call that answers with its progress, and copies that to a log.
func (e *Engine) follow(ctx context.Context, route string, body any, header http.Header, log io.Writer) error {
	progress, err := e.api.Stream(ctx, http.MethodPost, route, body, header)
	if err != nil {
		return err
	}
	defer progress.Close()
	for decoder := json.NewDecoder(progress); ; {
		var said struct {
			Stream, Status, ID, Error string
			ErrorDetail               struct{ Message string }
			ProgressDetail            struct{ Current int64 }
		}
		switch err := decoder.Decode(&said); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("%w: %w", engine.ErrAway, err)
		case said.Error+said.ErrorDetail.Message != "":
			return errors.New(strings.TrimSpace(cmp.Or(said.ErrorDetail.Message, said.Error)))
		case said.Status != "" && said.ProgressDetail.Current == 0:
			fmt.Fprintln(log, said.Status, said.ID)
		default:
			fmt.Fprint(log, said.Stream)
		}
	}
}
