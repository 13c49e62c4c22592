// The service worker, which keeps the whole site for later visits. The build puts `self.site` above this.
// A new version is fetched in the background, and takes over once the old one's tabs are closed.

const { scope } = self.registration;
const CACHE = `${scope} ${self.site.version}`; // Other sites may share the host.

async function keep() {
  const cache = await caches.open(CACHE);
  await cache.addAll(self.site.files.map((name) => new Request(name, { cache: "no-cache" })));
}

async function dropOlder() {
  const older = (await caches.keys()).filter((name) => name.startsWith(`${scope} `) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
}

async function reply(request) {
  const address = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const kept = await caches.match(address, { cacheName: CACHE });
  // A copy, since a browser refuses a page that came by a redirect, as index.html does on some hosts.
  return kept ? new Response(kept.body, kept) : fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(keep()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlder()));
self.addEventListener("fetch", (event) => event.respondWith(reply(event.request)));
