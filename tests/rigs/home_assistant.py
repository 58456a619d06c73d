"""Runs the real Home Assistant, without its web server, under its own Python: home_assistant.py FOLDER BROKER_PORT

Each line in is a JSON list, [] or [domain, service, data]. Each line out holds every entity's state.
"""

import asyncio
import json
import sys
from types import MappingProxyType

from homeassistant import bootstrap, config, config_entries, core, loader
from homeassistant.helpers import entity_registry
from homeassistant.setup import async_setup_component


async def start(folder, port):
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await loader.async_get_custom_components(hass)
    await bootstrap.async_load_base_functionality(hass)
    hass.config.components.update({"http", "file_upload", "websocket_api"})
    await hass.async_start()
    if not hass.config_entries.async_entries("mqtt"):
        broker = {"broker": "127.0.0.1", "port": port, "protocol": "5"}
        blanks = {"options": {}, "unique_id": None, "discovery_keys": MappingProxyType({}), "subentries_data": None}
        entry = config_entries.ConfigEntry(
            domain="mqtt", title="", source="user", version=2, minor_version=1, data=broker, **blanks
        )
        await hass.config_entries.async_add(entry)
    settings = await config.async_hass_config_yaml(hass)
    for domain in ("mqtt", "automation"):
        assert await async_setup_component(hass, domain, settings)
    hass.services.async_register("light", "turn_on", lambda _: hass.states.set("light.hall", "on"))
    hass.services.async_register("light", "turn_off", lambda _: hass.states.set("light.hall", "off"))
    hass.services.async_register("test", "set", lambda call: hass.states.set(**call.data))
    return hass


async def main():
    hass = await start(sys.argv[1], int(sys.argv[2]))
    while line := await asyncio.to_thread(sys.stdin.readline):
        if call := json.loads(line):
            await hass.services.async_call(*call, blocking=True)
        states = dict.fromkeys(entity_registry.async_get(hass).entities, "only registered")
        print(json.dumps(states | {state.entity_id: state.state for state in hass.states.async_all()}), flush=True)
    await hass.async_stop()


asyncio.run(main())
