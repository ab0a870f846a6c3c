// Loaded into `next dev`, which would otherwise ask the network whether it is the latest version.
globalThis.fetch = new Proxy(fetch, {
  apply(original, receiver, args) {
    const { hostname } = new URL(args[0].url ?? args[0]);
    const isLocal = ["", "127.0.0.1", "localhost"].includes(hostname);
    return isLocal ? Reflect.apply(original, receiver, args) : Promise.reject(new Error(`${hostname} is not loopback`));
  },
});
