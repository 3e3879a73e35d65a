package daemon

import (
	"encoding/json"
	"maps"
	"os"
	"testing"

	"podium/internal/testing/testenv"
)

const lemonPortal = "/usr/share/lemonldap-ng/portal"

// LemonLDAP starts LemonLDAP::NG's portal with its demonstration users, such as dwho and rtyler, whose passwords are their names.
// Its address is at localhost, which a browser takes for another site than 127.0.0.1. configure returns further settings.
func LemonLDAP(t testing.TB, configure func(url string) map[string]any) {
	t.Helper()
	if _, err := os.Stat(lemonPortal); err != nil {
		testenv.Missing(t, "LemonLDAP::NG is not installed")
	}
	d := create(t)
	url := "http://localhost:" + d.port()
	storage := map[string]string{"Directory": d.folder, "LockDirectory": d.folder}
	settings := map[string]any{
		"cfgNum": 1, "cfgDate": 1, "portal": url + "/", "domain": "localhost", "key": "a secret", "locationRules": map[string]any{},
		// With SAML its cookies would be SameSite=None, which a browser drops over plain HTTP.
		"sameSite": "Lax",

		"authentication": "Demo", "userDB": "Same", "passwordDB": "Null",
		"globalStorage": "Apache::Session::File", "globalStorageOptions": storage, "localSessionStorage": "",
		"persistentStorage": "Apache::Session::File", "persistentStorageOptions": storage,
	}
	maps.Copy(settings, configure(url))
	encoded, err := json.Marshal(settings)
	if err != nil {
		t.Fatal(err)
	}
	d.write("lmConf-1.json", string(encoded))
	d.write("lemonldap-ng.ini", "[all]\nlogger = Lemonldap::NG::Common::Logger::Std\nlogLevel = warn\n"+
		"[configuration]\ntype = File\ndirName = "+d.folder+"\n"+
		"[portal]\nstaticPrefix = /static\nlanguages = en\ntemplateDir = "+lemonPortal+"/templates\n")
	// The server takes one connection at a time, so it must not wait long on one that a browser has opened in advance.
	d.command = []string{
		"env", "LLNG_DEFAULTCONFFILE=" + d.folder + "/lemonldap-ng.ini", "plackup", "--listen", d.Address, "--timeout", "1", "-E", "deployment",
		"-e", `enable "Static", path => qr{^/static/}, root => "` + lemonPortal + `/htdocs";
			enable "Static", path => qr{^/javascript/}, root => "/usr/share"`, lemonPortal + "/htdocs/index.psgi",
	}
	t.Cleanup(func() {
		if log, _ := os.ReadFile(d.folder + "/log"); t.Failed() {
			t.Logf("LemonLDAP::NG's log:\n%s", log)
		}
	})
	d.Start()
}
