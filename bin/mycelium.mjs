#!/usr/bin/env node
// Clients' settings and links from the first release name this file.
import "./mycelium.cjs";
