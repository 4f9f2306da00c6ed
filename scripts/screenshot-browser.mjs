/** This replaces Playwright's own list, so it repeats what matters of that. */
const UNWANTED_FEATURES = [
  // Chromium would render its address bar's menus for every context, at a second each.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"],
  ...["HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding"],
  ...["DestroyProfileOnBrowserClose", "AvoidUnnecessaryBeforeUnloadCheckSync"],
  ...["AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying"],
  ...["OptimizationHints", "PreconnectToSearch"],
];

/** The browser for pictures and tests, kept from calling anything but the Hall. */
export const launchOptions = {
  executablePath: process.env.MYCELIUM_BROWSER || undefined,
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    `--disable-features=${UNWANTED_FEATURES.join(",")}`,
    "--disable-gpu",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
};
