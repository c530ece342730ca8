"""An agent's tool loop on an official Python SDK: loop.py API plain|streamed TASK.json

It prints the model's last words.
"""

import json
import sys

api, mode, task_file = sys.argv[1:]
streamed = mode == "streamed"
with open(task_file) as file:
    task = json.load(file)
picture_url = f"data:image/png;base64,{task['picture']}"


def read(name, arguments):
    """The tool's text, and whether a picture goes with it."""
    assert name == "read", name
    result = task["results"][f"{arguments['step']}/{arguments['page']}"]
    return result["text"], result["has_picture"]


def anthropic_loop():
    import anthropic

    client = anthropic.Anthropic(max_retries=0)
    messages = [{"role": "user", "content": task["prompt"]}]
    request = {
        "model": "claude-opus-5-5",
        "max_tokens": 4000,
        "thinking": {"type": "adaptive"},
        "cache_control": {"type": "ephemeral"},
        "system": task["system"],
        "tools": [{"name": "read", "input_schema": task["schema"]}],
        "messages": messages,
    }
    picture = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": task["picture"]}}
    while True:
        if streamed:
            with client.messages.stream(**request) as stream:
                reply = stream.get_final_message()
        else:
            reply = client.messages.create(**request)
        if reply.stop_reason != "tool_use":
            return reply.content[-1].text
        results = []
        for call in (block for block in reply.content if block.type == "tool_use"):
            text, has_picture = read(call.name, call.input)
            content = [{"type": "text", "text": text}, picture] if has_picture else text
            results.append({"type": "tool_result", "tool_use_id": call.id, "content": content})
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]


def chat_loop():
    import openai

    client = openai.OpenAI(max_retries=0)
    messages = [{"role": "system", "content": task["system"]}, {"role": "user", "content": task["prompt"]}]
    tools = [{"type": "function", "function": {"name": "read", "parameters": task["schema"]}}]
    request = {"model": "gpt-5.6", "tools": tools, "messages": messages}
    while True:
        if streamed:
            with client.chat.completions.stream(**request, stream_options={"include_usage": True}) as stream:
                choice = stream.get_final_completion().choices[0]
        else:
            choice = client.chat.completions.create(**request).choices[0]
        if choice.finish_reason != "tool_calls":
            return choice.message.content
        messages.append(choice.message)
        pictures = []
        for call in choice.message.tool_calls:
            text, has_picture = read(call.function.name, json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": text})
            if has_picture:
                pictures.append({"type": "image_url", "image_url": {"url": picture_url}})
        if pictures:
            messages.append({"role": "user", "content": pictures})


def responses_loop():
    import openai

    client = openai.OpenAI(max_retries=0)
    items = [{"role": "user", "content": task["prompt"]}]
    tools = [{"type": "function", "name": "read", "parameters": task["schema"], "strict": False}]
    request = {"model": "gpt-5.6", "store": False, "instructions": task["system"], "tools": tools, "input": items}
    picture = {"type": "input_image", "image_url": picture_url}
    while True:
        if streamed:
            with client.responses.stream(**request) as stream:
                reply = stream.get_final_response()
        else:
            reply = client.responses.create(**request)
        calls = [item for item in reply.output if item.type == "function_call"]
        if not calls:
            return reply.output_text
        items += reply.output
        for call in calls:
            text, has_picture = read(call.name, json.loads(call.arguments))
            output = [{"type": "input_text", "text": text}, picture] if has_picture else text
            items.append({"type": "function_call_output", "call_id": call.call_id, "output": output})


def agents_loop():
    import asyncio

    import agents

    # Traces would go to OpenAI, whatever the base URL.
    agents.set_tracing_disabled(True)

    @agents.function_tool(name_override="read")
    async def read_tool(step: int, page: int):
        text, has_picture = read("read", {"step": step, "page": page})
        if has_picture:
            return [agents.ToolOutputText(text=text), agents.ToolOutputImage(image_url=picture_url)]
        return text

    agent = agents.Agent(name="reader", model="gpt-5.6", instructions=task["system"], tools=[read_tool])

    async def run():
        if not streamed:
            return await agents.Runner.run(agent, task["prompt"], max_turns=200)
        result = agents.Runner.run_streamed(agent, task["prompt"], max_turns=200)
        async for _ in result.stream_events():
            pass
        return result

    return asyncio.run(run()).final_output


loops = {"anthropic": anthropic_loop, "chat": chat_loop, "responses": responses_loop, "agents": agents_loop}
print(loops[api]())
