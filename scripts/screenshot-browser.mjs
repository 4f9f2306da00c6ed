/** The browser for pictures and tests, kept from calling anything but the Hall. */
export const launchOptions = {
  executablePath: process.env.MYCELIUM_BROWSER || undefined,
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-gpu",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
};
