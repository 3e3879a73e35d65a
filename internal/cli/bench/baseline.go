package bench

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/coder/websocket"
	_ "modernc.org/sqlite" // The baseline commits through the same driver as Podium.
)

func (r *run) startBaseline() (*process, caller) {
	p := r.start("bench", "--baseline", must(os.MkdirTemp(r.scratch, "baseline-")))
	return p, caller{ctx: r.ctx, url: p.await(`(http://\S+)\n`)}
}

// baseline answers at Podium's paths with the least work that each could take.
type baseline struct {
	insert *sql.Stmt

	mu      sync.RWMutex
	pages   map[string][]byte
	sockets map[chan []byte]bool
	version int
}

// ServeBaseline runs the bare server on loopback until ctx ends, and prints its address.
func ServeBaseline(ctx context.Context, folder string) error {
	database, err := sql.Open("sqlite", filepath.Join(folder, "bare.db")+"?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)")
	if err != nil {
		return err
	}
	defer database.Close()
	database.SetMaxOpenConns(1)
	if _, err := database.ExecContext(ctx, "CREATE TABLE flags (id INTEGER PRIMARY KEY, body BLOB)"); err != nil {
		return err
	}
	b := &baseline{pages: map[string][]byte{}, sockets: map[chan []byte]bool{}}
	if b.insert, err = database.PrepareContext(ctx, "INSERT INTO flags (body) VALUES (?)"); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	routes := http.NewServeMux()
	routes.HandleFunc("PUT /api/v1"+ctfPath+"/board", b.keepPage)
	routes.HandleFunc("GET /api/v1"+ctfPath+"/board", b.servePage)
	routes.HandleFunc("POST /api/v1"+ctfPath+"/submissions", b.commit)
	routes.HandleFunc("GET /api/v1"+ctfPath+"/live", b.watch)
	routes.HandleFunc("POST /broadcast", b.broadcast)
	fmt.Printf("http://%s\n", listener.Addr())
	if err := http.Serve(listener, routes); ctx.Err() == nil {
		return err
	}
	return nil
}

func (b *baseline) keepPage(_ http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pages[r.URL.RawQuery], _ = io.ReadAll(r.Body) // The reader checks what it gets.
}

func (b *baseline) servePage(w http.ResponseWriter, r *http.Request) {
	b.mu.RLock()
	page := b.pages[r.URL.RawQuery]
	b.mu.RUnlock()
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Encoding", "gzip")
	w.Header().Set("Content-Length", strconv.Itoa(len(page)))
	_, _ = w.Write(page)
}

func (b *baseline) commit(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err == nil {
		_, err = b.insert.Exec(body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	fmt.Fprint(w, `{"verdict":"AC"}`)
}

func (b *baseline) watch(w http.ResponseWriter, r *http.Request) {
	// The room is for every message of one repeat, so that a broadcast never waits.
	messages := make(chan []byte, 128)
	b.mu.Lock()
	b.sockets[messages] = true
	b.mu.Unlock()
	conn, err := websocket.Accept(w, r, nil)
	for err == nil {
		err = conn.Write(context.Background(), websocket.MessageText, <-messages)
	}
	b.mu.Lock()
	delete(b.sockets, messages)
	b.mu.Unlock()
}

// broadcast sends every socket the next version, in a message of the size that the query names.
func (b *baseline) broadcast(_ http.ResponseWriter, r *http.Request) {
	size, _ := strconv.Atoi(r.URL.RawQuery)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.version++
	message := fmt.Appendf(nil, "%-*s", size, fmt.Sprintf(`{"type":"update","version":%d}`, b.version))
	for socket := range b.sockets {
		socket <- message
	}
}
