from streamlit.testing.v1 import AppTest


def sidebar():
    from components.text_input import text_input

    text_input()


def test_widget_values_sent_twice_do_not_undo_a_paste():
    """A page that follows a job sends its widgets' values again before it hears the answer."""
    app = AppTest.from_function(sidebar, default_timeout=60).run()
    app.text_area[0].set_value("My own words.")
    sent = app._tree.get_widget_states()
    app._run(sent)
    app._run(sent)
    assert not app.exception
    assert (app.selectbox[0].value, app.text_area[0].value) == ("Your own text", "My own words.")


def test_widget_values_sent_twice_do_not_undo_a_choice_of_sample():
    app = AppTest.from_function(sidebar, default_timeout=60).run()
    app.selectbox[0].set_value("dogs")
    sent = app._tree.get_widget_states()
    app._run(sent)
    app._run(sent)
    assert app.selectbox[0].value == "dogs"
    assert app.text_area[0].value.startswith("The dog saw the dog.")
